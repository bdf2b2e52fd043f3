// Run a WebAssembly program under Node. It sees the tests' files, and a /tmp of its own.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { WASI } from "node:wasi";

const args = process.argv.slice(2);
const tests = join(fileURLToPath(import.meta.url), "../..");
const scratch = mkdtempSync(join(tmpdir(), "foresim-wasi-"));
try {
    const preopens = { [tests]: tests, "/tmp": scratch };
    const wasi = new WASI({ version: "preview1", args, env: process.env, preopens, returnOnExit: true });
    const imports = { wasi_snapshot_preview1: wasi.wasiImport };
    const { instance } = await WebAssembly.instantiate(readFileSync(args[0]), imports);
    process.exitCode = wasi.start(instance);
} finally {
    rmSync(scratch, { recursive: true });
}
