services:
  likeme:
    build: .
    init: true
    restart: unless-stopped
    # Rewrites in hand are finished first.
    stop_grace_period: 45s
    env_file: .env
    environment:
      # Within the container. The port is published on the host's loopback alone.
      LIKEME_ADMIN_ADDRESS: 0.0.0.0
      LIKEME_ADMIN_PORT: 8501
      # Empty means the default, so a path of the host in .env cannot lead outside the volumes.
      LIKEME_KEY_FILE: ""
      LIKEME_HOME: ""
      LIKEME_CACHE: ""
    ports:
      - 127.0.0.1:8501:8501
    volumes:
      - key:/home/likeme/.config/likeme
      - data:/home/likeme/.local/share/likeme
      - cache:/home/likeme/.cache
    logging:
      driver: local # which rotates its files

volumes:
  key:
  data:
  cache:
