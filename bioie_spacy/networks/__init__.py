"""PyTorch modules. They know nothing of spaCy."""
