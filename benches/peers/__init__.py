"""What calltheme is measured against."""
