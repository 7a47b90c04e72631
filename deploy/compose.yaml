# From the project's root, with DISCORD_TOKEN in .env: docker compose -f deploy/compose.yaml up -d
name: toughness
services:
  bot:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: ../.env
    volumes:
      - data:/data
    restart: unless-stopped
    stop_grace_period: 40s # commands under way get 27 seconds to finish
    init: true
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
volumes:
  data:
