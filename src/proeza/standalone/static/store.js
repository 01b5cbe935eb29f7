// Keeps Python's data folder in IndexedDB. A save writes only the blocks that changed, in one
// transaction, and only if no other tab has saved since this one loaded.
// The names and the block size here are what users have stored: changing one needs a migration.

const FOLDER = "/data";
const FILES = ["proeza.db", "cookies.json"];
const BLOCK = 16384;
// Room that is held back, since deleting a campaign has to write before it frees any.
const RESERVE = 4 * 1024 * 1024;

const resultOf = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});
const blocksOf = (name, from = 0) => IDBKeyRange.bound([name, from], [name, Infinity]);

class DeviceStore {
  #fs;
  #onSave;
  #database;
  // Changes at every save. It is random, so that storage that was cleared never seems current.
  #revision;
  #changed = new Map();
  #hasReserve = false;

  constructor(fs, onSave) {
    this.#fs = fs;
    this.#onSave = onSave;
    fs.mkdir(FOLDER);
    const write = fs.write;
    fs.write = (stream, buffer, offset, length, position, ...rest) => {
      this.#note(stream.path, position ?? stream.position, length);
      return write(stream, buffer, offset, length, position, ...rest);
    };
  }

  check() {
    return this.#transact("readonly", async (files) => ((await resultOf(files.get("head")))?.revision === this.#revision ? "ok" : "stale"));
  }

  load() {
    return this.#transact("readonly", async (files) => {
      const [head, ...stored] = await Promise.all([files.get("head"), ...FILES.map((name) => files.getAll(blocksOf(name)))].map(resultOf));
      FILES.forEach((name, index) => {
        const path = `${FOLDER}/${name}`;
        if (this.#fs.analyzePath(path).exists) this.#fs.unlink(path);
        if (!head?.sizes[name]) return;
        const content = new Uint8Array(head.sizes[name]);
        for (const { number, bytes } of stored[index]) content.set(bytes, number * BLOCK);
        this.#fs.writeFile(path, content, { canOwn: true });
      });
      this.#revision = head?.revision;
      this.#changed.clear();
      return "ok";
    });
  }

  async save(mayUseReserve) {
    const state = await this.#save();
    if (state !== "full" || !mayUseReserve) return state;
    await this.#transact("readwrite", (files) => files.delete("reserve"));
    const retried = await this.#save();
    this.#hasReserve = false;
    return retried;
  }

  #keepReserve() {
    this.#hasReserve = true;
    return this.#transact("readwrite", async (files) => {
      if (await resultOf(files.count("reserve"))) return;
      const bytes = new Uint8Array(RESERVE);
      // Random, or the browser would compress it away.
      for (let at = 0; at < RESERVE; at += BLOCK) crypto.getRandomValues(bytes.subarray(at, at + BLOCK));
      files.put(bytes, "reserve");
    });
  }

  async #save() {
    if (!this.#changed.size) return "ok";
    const revision = crypto.getRandomValues(new Uint32Array(4)).join();
    const state = await this.#transact("readwrite", async (files) => {
      const head = await resultOf(files.get("head"));
      if (head?.revision !== this.#revision) return "stale";
      const sizes = { ...head?.sizes };
      for (const [name, numbers] of this.#changed) {
        const size = this.#putBlocks(files, name, numbers);
        if (size < sizes[name]) files.delete(blocksOf(name, Math.ceil(size / BLOCK)));
        sizes[name] = size;
      }
      files.put({ revision, sizes }, "head");
      return "ok";
    });
    if (state === "ok") {
      this.#revision = revision;
      this.#changed.clear();
      this.#onSave();
      if (!this.#hasReserve) this.#keepReserve();
    }
    return state;
  }

  #note(path, start, length) {
    const name = path?.startsWith(`${FOLDER}/`) && path.slice(FOLDER.length + 1);
    if (!FILES.includes(name)) return;
    if (!this.#changed.has(name)) this.#changed.set(name, new Set());
    for (let number = Math.floor(start / BLOCK); number * BLOCK < start + length; number++) this.#changed.get(name).add(number);
  }

  // Returns the file's size.
  #putBlocks(files, name, numbers) {
    const { size } = this.#fs.stat(`${FOLDER}/${name}`);
    const stream = this.#fs.open(`${FOLDER}/${name}`, "r");
    for (const number of numbers) {
      if (number * BLOCK >= size) continue; // written, then rolled back
      const bytes = new Uint8Array(Math.min(BLOCK, size - number * BLOCK));
      this.#fs.read(stream, bytes, 0, bytes.length, number * BLOCK);
      // SQLite fills what it deletes with zeros, and so does `load` a block that is missing.
      if (bytes.some(Boolean)) files.put({ number, bytes }, [name, number]);
      else files.delete([name, number]);
    }
    this.#fs.close(stream);
    return size;
  }

  // The result of `work` once its transaction is on disk, or else why it is not.
  async #transact(mode, work) {
    let transaction;
    try {
      transaction = await this.#begin(mode);
      const ended = new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error);
      });
      return (await Promise.all([work(transaction.objectStore("files")), ended]))[0];
    } catch (error) {
      try {
        transaction.abort(); // or what `work` did before it threw would be committed
      } catch {
        // It never began, or has ended.
      }
      return error?.name === "QuotaExceededError" ? "full" : "refused";
    }
  }

  async #begin(mode) {
    const begin = () => this.#database.transaction("files", mode, { durability: "strict" });
    try {
      return begin();
    } catch {
      // Not open yet, or closed by the browser while the tab slept.
      const opening = indexedDB.open("proeza", 1);
      opening.onupgradeneeded = () => opening.result.createObjectStore("files");
      this.#database = await resultOf(opening);
      this.#database.onversionchange = ({ target }) => target.close();
      return begin();
    }
  }
}
