const deeds: Record<string, string> = {
  visit: "open",
  pay: "pay and place orders at",
  send: "send and publish at",
  delete: "delete and cancel things at",
  change: "make changes at",
  cloud: "send signed-in pages to",
};

/** Says what a lasting yes lets Errand do: "pay and place orders at shop.example". */
export const granted = ({ kind, site }: { kind: string; site: string }) => `${deeds[kind] ?? `${kind} at`} ${site}`;
