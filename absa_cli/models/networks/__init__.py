"""The four Keras networks of Briciu et al. (2024). docs/networks.md explains their arithmetic."""
