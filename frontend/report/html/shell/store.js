// Unpacks the items that html/store.c has put in the page. Each is asked for by its number.

class Store {
    /** @type {Map<number, Promise<unknown>>} */
    #parsed = new Map();
    #items;

    /** @param {string[]} items */
    constructor(items) {
        this.#items = items;
    }

    /** @param {number} item */
    async bytes(item) {
        const text = atob(this.#items[item]),
            packed = new Uint8Array(text.length);
        for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
        const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
        return new Uint8Array(await new Response(stream).arrayBuffer());
    }

    /** @param {number} item */
    async halfwords(item) {
        const bytes = await this.bytes(item),
            count = bytes.length / 2;
        return new Uint16Array(count).map((_, i) => bytes[i] | (bytes[count + i] << 8));
    }

    /**
     * @template T
     * @param {Stored<T>} item
     * @returns {Promise<T>}
     */
    json(item) {
        if (!this.#parsed.has(item))
            this.#parsed.set(
                item,
                this.bytes(item).then(bytes => JSON.parse(new TextDecoder().decode(bytes))),
            );
        return /** @type {Promise<T>} */ (this.#parsed.get(item));
    }

    /**
     * @param {number} item
     * @param {string} description
     */
    picture(item, description) {
        return el("img.pixels", {
            src: `data:image/png;base64,${this.#items[item]}`,
            alt: description,
            draggable: false,
        });
    }
}

/**
 * The number of an item that holds JSON of this type.
 * @template T
 * @typedef {number & {holds: T}} Stored
 */
