"""Out to Protégé, and back."""
