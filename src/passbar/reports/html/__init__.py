"""Templates, styles and view models that the viewer and the offline report share."""
