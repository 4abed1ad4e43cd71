import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

const server = process.env.ARAUTO_URL ?? 'http://127.0.0.1:8470';

export default defineConfig({
  root: import.meta.dirname,
  base: '/portal/',
  plugins: [react()],
  build: { outDir: '../dist/portal', emptyOutDir: true },
  server: { proxy: { '/v1': server, '/admin': server } },
});
