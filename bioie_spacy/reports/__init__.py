"""Reading pathology reports: what patterns propose, and how the findings are chosen."""
