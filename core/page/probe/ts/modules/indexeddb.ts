// IndexedDB in the shape of Playwright's storageState. A database travels as JSON text, in which lone surrogates survive.

import { decode, encode, isJSON, Unsupported } from "../clone.ts";

interface KeyPath {
  keyPath?: string;
  keyPathArray?: string[];
}

interface SavedRecord {
  key?: unknown;
  keyEncoded?: unknown;
  value?: unknown;
  valueEncoded?: unknown;
}

interface Store extends KeyPath {
  name: string;
  autoIncrement: boolean;
  indexes: (KeyPath & { name: string; multiEntry: boolean; unique: boolean })[];
  records: SavedRecord[];
}

interface Database {
  name: string;
  version: number;
  stores: Store[];
}

/** Another tab can hold up a database for ever, with a transaction or by not closing it for a new version. */
const PATIENCE_MS = 15_000;

/** The page may have moved on, and one origin's databases must never pass for another's. */
function factoryOf(origin: string): IDBFactory {
  if (location.origin !== origin) throw new Error("the tab shows another origin");
  return indexedDB;
}

function inTime<T>(work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("another tab keeps it busy")), PATIENCE_MS);
    work.then(resolve, reject);
  });
}

function resultOf<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** Opens a database, and first calls create if there is none. If that throws, none is made. */
function open(origin: string, name: string, version: number | undefined, create: (db: IDBDatabase) => void) {
  const request = factoryOf(origin).open(name, version);
  return new Promise<IDBDatabase>((resolve, reject) => {
    request.onupgradeneeded = ({ oldVersion }) => {
      const { transaction } = request;
      transaction?.addEventListener("abort", () => reject(transaction.error ?? new Error("it was given up")));
      try {
        if (oldVersion !== 0) throw new Error("a page has just made another version");
        create(request.result);
      } catch (error) {
        reject(error);
        transaction?.abort();
      }
    };
    resultOf(request).then(resolve, reject);
  });
}

export async function names(origin: string) {
  return (await inTime(factoryOf(origin).databases())).map((db) => db.name ?? "").sort();
}

function savedPath(path: string | string[] | null): KeyPath {
  if (path === null) return {};
  return typeof path === "string" ? { keyPath: path } : { keyPathArray: path };
}

const pathOf = (saved: KeyPath) => saved.keyPathArray ?? saved.keyPath ?? null;

function savedRecord(store: IDBObjectStore, { key, value }: IDBCursorWithValue): SavedRecord {
  const record = isJSON(value) ? { value } : { valueEncoded: encode(value) };
  if (store.keyPath !== null) return record;
  return isJSON(key) ? { key, ...record } : { keyEncoded: encode(key), ...record };
}

/** Returns a database, and the kind of value for which each record was left out. Past limit characters it stops, and returns "". */
export function read(origin: string, name: string, limit: number) {
  const unsupported: string[] = [];
  let size = 0;

  async function readStore(store: IDBObjectStore): Promise<Store> {
    const indexes = [...store.indexNames].map((indexName) => {
      const { keyPath, multiEntry, unique } = store.index(indexName);
      return { name: indexName, ...savedPath(keyPath), multiEntry, unique };
    });
    const records: SavedRecord[] = [];
    const request = store.openCursor();
    for (let cursor = await resultOf(request); cursor && size <= limit; cursor = await resultOf(request)) {
      try {
        records.push(savedRecord(store, cursor));
        size += JSON.stringify(records.at(-1)).length;
      } catch (error) {
        if (!(error instanceof Unsupported)) throw error;
        size += error.message.length;
        unsupported.push(error.message);
      }
      cursor.continue();
    }
    return { name: store.name, autoIncrement: store.autoIncrement, ...savedPath(store.keyPath), indexes, records };
  }

  async function readAll() {
    const db = await open(origin, name, undefined, () => {
      throw new Error("a page has just deleted it");
    });
    try {
      const saved: Database = { name, version: db.version, stores: [] };
      if (db.objectStoreNames.length > 0) {
        const transaction = db.transaction([...db.objectStoreNames]);
        for (const store of db.objectStoreNames) saved.stores.push(await readStore(transaction.objectStore(store)));
      }
      return { json: size > limit ? "" : JSON.stringify(saved), unsupported };
    } finally {
      db.close();
    }
  }

  return inTime(readAll());
}

function putRecords(store: IDBObjectStore, saved: Store) {
  for (const record of saved.records ?? []) {
    const key = "key" in record ? record.key : decode(record.keyEncoded);
    const value = "value" in record ? record.value : decode(record.valueEncoded);
    store.put(value, store.keyPath === null ? (key as IDBValidKey) : undefined);
  }
}

function createStores(db: IDBDatabase, saved: Database) {
  for (const each of saved.stores) {
    const store = db.createObjectStore(each.name, { keyPath: pathOf(each), autoIncrement: each.autoIncrement });
    for (const index of each.indexes ?? []) {
      store.createIndex(index.name, pathOf(index) ?? "", { unique: index.unique, multiEntry: index.multiEntry });
    }
    putRecords(store, each);
  }
}

function addToStores(db: IDBDatabase, saved: Database) {
  const transaction = db.transaction([...db.objectStoreNames], "readwrite", { durability: "strict" });
  return new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
    try {
      for (const store of saved.stores) putRecords(transaction.objectStore(store.name), store);
    } catch (error) {
      reject(error);
      transaction.abort();
    }
  });
}

/** Makes a database, or adds its records to the one that is there, all or none. Only the site knows how to convert between versions. */
export function write(origin: string, json: string) {
  const saved: Database = JSON.parse(json);

  async function writeAll() {
    const present = (await factoryOf(origin).databases()).find((db) => db.name === saved.name);
    if (present && present.version !== saved.version) {
      throw new Error(`the browser has its version ${present.version}, and the file version ${saved.version}`);
    }
    let created = false;
    const db = await open(origin, saved.name, saved.version, (empty) => {
      created = true;
      createStores(empty, saved);
    });
    try {
      if (!created && saved.stores.length > 0) await addToStores(db, saved);
    } finally {
      db.close();
    }
  }

  return inTime(writeAll());
}
