import type { Schemas } from "./rest.js";

type Request = Schemas["BidResolveRequest"];

/** What the auction needs of an answer. Both transports' generated types have to fit it. */
interface Answer {
  outcome: Pick<Schemas["BidOutcome"], "next" | "unsold"> | null;
  violations: { message: string }[];
}

const PLAYERS = [
  { name: "John", pool: 750 },
  { name: "Kyle", pool: 650 },
];
const RAISE_BY = 50;
const TOP_BID = 350;

/** Plays to the end. The client keeps only the actions, and Umpire says what is legal next. */
export async function playAuction<A extends Answer>(bid: (request: Request) => Promise<A>, seed: string): Promise<A> {
  const actions: Schemas["BidAction"][] = [];
  for (;;) {
    const answer = await bid({ ruleset: "mayhem-40k@1.0.0", input: { players: PLAYERS, actions }, dice: { seed } });
    if (!answer.outcome) throw new Error(answer.violations.map(({ message }) => message).join(" "));
    const { next, unsold } = answer.outcome;
    if (!next) return answer;
    actions.push(choose(next, unsold));
  }
}

function choose({ player, actions, minBid, maxBid }: Schemas["NextBid"], unsold: string[]): Schemas["BidAction"] {
  if (actions.includes("NOMINATE")) return { player, type: "NOMINATE", stratagem: unsold[0] };
  if (actions.includes("RAISE")) {
    const amount = Math.ceil(minBid / RAISE_BY) * RAISE_BY;
    if (amount <= Math.min(maxBid, TOP_BID)) return { player, type: "RAISE", amount };
  }
  return { player, type: "PASS" };
}
