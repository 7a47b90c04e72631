"""Running as a service: starting, stopping, health and logs."""
