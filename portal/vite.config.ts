import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

const server = process.env.ARAUTO_URL ?? 'http://127.0.0.1:8470';

export default defineConfig(({ command }) => ({
  root: import.meta.dirname,
  // A build's paths are relative, since it may be served under any prefix.
  base: command === 'build' ? './' : '/portal/',
  plugins: [react()],
  build: { outDir: '../dist/portal', emptyOutDir: true },
  server: { proxy: { '/v1': server, '/admin': server } },
}));
