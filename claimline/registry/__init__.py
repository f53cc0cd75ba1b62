"""The MLflow side: training runs, registered models, and loading them."""
