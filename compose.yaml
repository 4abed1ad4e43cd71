# Arauto on PostgreSQL. Make the three secrets once, keep the file, and start:
#   (umask 077; for name in ARAUTO_ADMIN_KEY ARAUTO_ENCRYPTION_KEY POSTGRES_PASSWORD; do echo "$name=$(openssl rand -hex 32)"; done > .env)
#   docker compose up --wait
services:
  arauto:
    build: .
    restart: unless-stopped
    # Only this machine reaches it. Put a proxy with TLS in front, and name that in ARAUTO_PUBLIC_URL.
    ports:
      - 127.0.0.1:8470:8470
    environment:
      ARAUTO_DATABASE_URL: postgres://arauto:${POSTGRES_PASSWORD:?see the top of compose.yaml}@postgres/arauto
      ARAUTO_ADMIN_KEY: ${ARAUTO_ADMIN_KEY:?see the top of compose.yaml}
      ARAUTO_ENCRYPTION_KEY: ${ARAUTO_ENCRYPTION_KEY:?see the top of compose.yaml}
      ARAUTO_PUBLIC_URL: ${ARAUTO_PUBLIC_URL:-http://127.0.0.1:8470}
    # An attempt in flight may take 30 s.
    stop_grace_period: 45s
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: arauto
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?see the top of compose.yaml}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which the image's temporary server does not answer while it sets the database up.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, arauto]
      interval: 2s
      retries: 30

volumes:
  postgres:
