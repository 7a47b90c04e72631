"""Running as a service: starting, stopping, health, metrics and logs."""
