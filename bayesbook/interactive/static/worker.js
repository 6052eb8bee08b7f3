// Python's own thread. Its first message holds the packed files, and each later one some code.
async function unpack(base64) {
  const text = atob(base64); // a tenth of the time that fetching it as a data URL takes
  const packed = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) packed[at] = text.charCodeAt(at);
  return new Response(new Response(packed).body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

async function start({ packed, sources }) {
  const files = Object.fromEntries(Object.entries(packed).map(([name, text]) => [name, unpack(text)]));
  const module = async (name) => {
    const code = new Blob([await files[name]], { type: "text/javascript" });
    return import(URL.createObjectURL(code)); // from a data URL, Firefox takes twice as long
  };
  // From here on, every request is answered from the pack.
  self.fetch = async (url) => {
    const file = files[String(url).split("/").pop()];
    if (!file) throw new TypeError("The page's Python has no network.");
    return new Response(await file, { headers: { "Content-Type": "application/wasm" } });
  };
  const [{ loadPyodide }, core] = await Promise.all(["pyodide.mjs", "pyodide.asm.mjs"].map(module));
  const python = await loadPyodide({ indexURL: "file:///pack/", createPyodideModule: core.default });
  python.setStdin({ error: true });
  postMessage({ stage: "Loading NumPy…", share: 0.7 });
  const packages = python.runPython("import site; site.getsitepackages()[0]");
  python.unpackArchive(await files["numpy.zip"], "zip", { extractDir: packages });
  python.FS.mkdirTree(`${packages}/lib/widgets`);
  for (const [name, source] of Object.entries(sources)) python.FS.writeFile(`${packages}/${name}`, source);
  return python.runPython("import numpy.random, runner; runner.run");
}

let started;
onmessage = async ({ data }) => {
  if (data.packed) return void (started = start(data));
  try {
    const run = await started;
    postMessage({ stage: "Running…" });
    postMessage({ result: JSON.parse(run(data.source, data.task)) });
  } catch (error) {
    postMessage({ failure: String(error.message).trim().split("\n").pop().slice(0, 300) });
  }
};
