# The full image has a compiler, for a platform on which better-sqlite3 has no prebuilt binary.
FROM node:24-bookworm AS build
WORKDIR /app
COPY . .
# `npm ci` ends by building. Without --ignore-scripts, the prune would run that script too.
RUN npm ci --no-audit --no-fund && npm prune --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:24-bookworm-slim
WORKDIR /app
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY bin bin
COPY package.json LICENSE ./
RUN ln -s /app/bin/arauto.js /usr/local/bin/arauto && install -d -o node -g node -m 700 /data

ENV NODE_ENV=production ARAUTO_HOST=0.0.0.0 ARAUTO_PORT=8470 ARAUTO_DATA_DIR=/data
USER node
VOLUME /data
EXPOSE 8470
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.ARAUTO_PORT}/readyz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["arauto"]
CMD ["serve"]
