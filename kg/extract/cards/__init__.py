"""What the makers of a model publish with it: model cards, `.eval_results` and metafiles."""
