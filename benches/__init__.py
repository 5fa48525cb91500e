"""Times the product beside its peers, on one private desktop. Run it with `scripts/bench`."""
