import react from '@vitejs/plugin-react';
import { defineConfig } from 'vitest/config';

// `npm run dev` passes API calls on to a running Axiom.
const axiom = { target: process.env.AXIOM_URL ?? 'http://127.0.0.1:9191' };

export default defineConfig({
  plugins: [react()],
  server: { proxy: { '/api': axiom, '/internal': axiom } },
  build: {
    outDir: '../ui-dist',
    emptyOutDir: true,
    // The content security policy allows no data: fonts.
    assetsInlineLimit: 0,
    // It loads from this computer, where one file is quicker than many.
    chunkSizeWarningLimit: 1200,
    license: { fileName: 'licenses.txt' },
  },
  test: { include: ['src/**/*.test.ts'] },
});
