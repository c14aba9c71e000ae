"""From clicks to numbers: the network's answer, corrected by the rows that match."""
