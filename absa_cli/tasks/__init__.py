"""What fitting, predicting and scoring mean for each task."""
