// Replies as core/wire defines them, as far as this package reads them.

export interface Reply {
  ok: boolean;
  text: string;
  data?: { browsers?: Browser[]; kept?: number[]; paused?: boolean };
  tab?: { title: string; url: string; owner: string };
  error?: { code: string; message: string; id?: string; approver?: string };
  imageType?: string;
  /** The frame's blob. */
  image?: Uint8Array;
  activate?: string[];
  resetTools?: boolean;
}

export interface Browser {
  browserId: string;
  family: string;
  profile: string;
  version: string;
  ready: boolean;
  chosen: boolean;
}

export const failure = (code: string, message: string): Reply => ({
  ok: false,
  text: `${code}: ${message}`,
  error: { code, message },
});
