"""Built-in structure learners."""
