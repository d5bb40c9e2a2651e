// What carries over from one phase of command dice to the next.

import { keep, recall } from "../../lib/storage.js";

const MOST_UNDONE = 10;

/**
 * @typedef {object} Game
 * @property {{ name: string, commandDice?: number, pips: number, held: number }[]} players `held` counts whole dice.
 * @property {{ player: number, resolution: Api["Resolution"], number: number } | null} phase
 * @property {{ id: string, phase: number, player: number, due: Api["Due"], real: boolean }[]} due
 * @property {number} next Who rolls next.
 */

/** @type {Game} */
export const NEW_GAME = {
  players: [1, 2].map((place) => ({ name: `Player ${place}`, pips: 0, held: 0 })),
  phase: null,
  due: [],
  next: 0,
};

/** The game is read from storage each time, so that no tab writes over another's. @param {string} name */
export function ledgerOf(name) {
  /** The newest comes first. @type {() => Game[]} */
  const history = () => recall(name) ?? [NEW_GAME];
  const game = () => history()[0];
  /** @param {Game} other */
  const withNames = (other) => ({
    ...other,
    players: other.players.map((player, index) => ({ ...player, name: game().players[index].name })),
  });
  /** A change that Undo takes back. @param {Game} changed */
  const change = (changed) => keep(name, [changed, ...history().slice(0, MOST_UNDONE)]);
  return {
    game,
    change,
    /** A change that goes with the last one. @param {Game} changed */
    amend: (changed) => keep(name, history().with(0, changed)),
    canUndo: () => history().length > 1,
    undo: () => keep(name, [withNames(history()[1]), ...history().slice(2)]),
    restart: () => change(withNames(NEW_GAME)),
  };
}

/** A roll that is due stays so until it is played. @type {(game: Game, resolution: Api["Resolution"], isPlayed: (id: string) => boolean) => Game} */
export function afterRoll({ players, due, next: player }, resolution, isPlayed) {
  const { pips, chainOfCommandDiceGained, keepsPhase, commandRoll } = /** @type {Api["ActivationOutcome"]} */ (
    resolution.outcome
  );
  const held = players[player].held + chainOfCommandDiceGained;
  const rolled = {
    players: players.with(player, { ...players[player], commandDice: commandRoll.length, pips, held }),
    phase: { player, resolution, number: Date.now() },
    due: due.filter(({ id }) => !isPlayed(id)),
    next: keepsPhase ? player : 1 - player,
  };
  return afterOrders(rolled, resolution);
}

/** Orders can bring rolls due too. Each roll keeps its id as they come and go. @type {(game: Game, resolution: Api["Resolution"]) => Game} */
export function afterOrders(game, resolution) {
  if (!game.phase) return game;
  const { player, number } = game.phase;
  const { due } = /** @type {Api["ActivationOutcome"]} */ (resolution.outcome);
  const own = due.map((each, index) => ({
    id: `${number}:${each.operation}:${due.slice(0, index).filter(({ operation }) => operation === each.operation).length}`,
    phase: number,
    player: each.side === "OPPONENT" ? 1 - player : player,
    due: each,
    real: resolution.dice.seed === null,
  }));
  return {
    ...game,
    phase: { player, number, resolution },
    due: [...game.due.filter(({ phase }) => phase !== number), ...own],
  };
}
