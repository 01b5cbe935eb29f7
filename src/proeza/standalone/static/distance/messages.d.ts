// What Python sends, as `distance/update.py`, `bundles.py` and `routes.py` write it.

type NostrEvent = import("nostr-tools/pure").Event;
type NostrFilter = import("nostr-tools/filter").Filter;

/** By its id, a card's place and its HTML. */
type Cards = Record<string, [number, string]>;

interface SharedPart {
  protocol: number;
  time: string;
  name: string;
  receipts: string[];
  rewound: [term: number, entries: number];
  relays: string[];
  tables: { scene: string; frame: string; cards: Cards }[];
  phones: Record<string, { name: string; done: number; unrolled: number[] }>;
}

interface OwnPart {
  link: number;
  key: string;
  is_for_many: boolean;
  is_full: boolean;
  language: string;
  name: string;
  home: string;
  table: number;
  topics: Record<string, string>;
  sheets: Record<string, string>;
  commitments: string[];
  outcomes: Record<string, Record<string, Outcome>>;
  clock: string;
  cards: Cards;
}

interface Answer {
  call: number;
  origin: string;
  dice: { faces?: number[]; sides?: number[] };
  narrowed?: unknown[];
}

interface Outcome {
  refusal?: string;
  notices?: string[];
  answers?: Answer[];
  is_proposal?: boolean;
}

interface Bundle {
  pages: Record<string, string>;
  sheets?: string;
  screens?: Record<string, string>;
  taps?: Record<string, string>;
}

interface Question {
  address: string;
  body?: string;
  is_fragment: boolean;
}

interface Reply {
  status: number;
  headers: Record<string, string>;
  text: string;
}

/** Each value, with whose key it is to be encrypted for. */
type Parts = [{ secret?: string; phone?: string }, unknown][];

interface Mail {
  status: string;
  secret: string;
  is_public: boolean;
  relays: string[];
  phones: string[];
  has_links: boolean;
  results: { is_deferred?: boolean; is_repeat?: boolean; reply?: Reply }[];
  version: string;
  update: { term: number; last_link: number; topics: string[]; parts: Parts } | null;
}
