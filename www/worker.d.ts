// The module that wasm-bindgen generates from src/bin/worker.
export default function init(options?: {
  memory: WebAssembly.Memory;
}): Promise<{ memory: WebAssembly.Memory }>;
export function initThreadPool(threads: number): Promise<void>;
export function start(channel: string, site: string): number;
export function rehearse(site: string): void;
export function handle(request: unknown): void;
