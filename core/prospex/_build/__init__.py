"""From a table and a model to an explainer."""
