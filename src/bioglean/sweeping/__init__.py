"""Training and scoring many settings, over seeds and folds."""
