// A match, as one seat, two on one phone, or a spectator sees it. It draws the state, and a control for each offer in it.

import { button, fill, h, keyed, segmented } from "../../lib/dom.js";
import { advance, href, track } from "../../lib/router.js";
import { beginStep } from "../../parts/attack/screen.js";
import { unitRows } from "../../parts/attack/units.js";
import { openDialog } from "../../parts/dialog.js";
import { trouble } from "../../parts/notices.js";
import { worthOf } from "../auction/worth.js";
import { expectedMoves, expectedOffers, hasButton, namedMove, offersCalled, otherMoves } from "./actions.js";
import { bar, reminders } from "./bar.js";
import { baize, mission, sides } from "./board.js";
import { invitation, keeping } from "./links.js";
import { follow } from "./live.js";
import { logOf } from "./log.js";
import { dueFor, identityOf, isForUnit, offersFor, pauseFor, shortLabel, targetField } from "./offers.js";
import { scoreSheet } from "./score.js";
import { playersSeats, seats } from "./seats.js";
import { openSession } from "./session.js";
import { unitScreen } from "./unit-screen.js";
import { profileOf, rowsOf } from "./units.js";

/** @typedef {import("./session.js").Session} Session */

/** @param {Route} route */
export async function show(route) {
  const [id, name = ""] = route.parts;
  const first = seats().find((each) => each.id === id && each.name === name);
  if (!first)
    throw new Error("This device does not hold that seat. Open its invitation, or the link that moves it here.");
  let changed = () => {};
  const session = await openSession(first, () => changed());
  const { book } = session;
  const log = logOf(session);
  const [top, recall, table, moves, others, players, keep] = [
    h("div.now"),
    h("div.reminders"),
    ...Array.from({ length: 5 }, () => h("div.stack")),
  ].map(keyed);
  const [connection, standing, own, enemy] = [
    h("div"),
    h("div.sides"),
    h("div.stack.attacking"),
    h("div.stack.attacking"),
  ];
  const overview = h("div.stack.unprinted", own, others.node, players.node, standing, enemy);
  const aside = h("div.stack.unprinted", log.node, keep.node);
  moves.node.classList.add("attacking");
  /** @type {import("../auction/lot.js").Worth} */
  let worth;
  /** True from a move until the player goes elsewhere, so that its result stays over the unit's next choices. */
  let justMoved = false;
  /** A form that was drawn while a move was on its way has that move's draft, so each move has it drawn again. */
  let movesMade = 0;

  const chosenUnit = () =>
    session.state.sides
      .find((side) => side.name === session.state.seat)
      ?.units.find((unit) => unit.id === route.query.get("unit"));

  /** A unit that has more to do stays open. */
  function moveOn() {
    const [{ state }, unit] = [session, chosenUnit()];
    const isBusy = state.paused.length > 0 || state.offers.some((offer) => dueFor(state, offer));
    const stays = unit && !isBusy && offersFor(state, unit.id).some((offer) => offer.expected);
    route.query = new URLSearchParams(stays ? firstStep(state, unit.id) : {});
    track(route, href([route.view, ...route.parts], Object.fromEntries(route.query)));
    justMoved = true;
    movesMade++;
    draw();
    beginStep(moves.node);
  }

  function draw() {
    const { state, seat } = session;
    const expected = expectedOffers(state);
    const query = String(route.query);
    // The player may have gone on by the time that the answer comes.
    const sent = () => query === String(route.query) && moveOn();
    top.node.dataset.sequence = String(state.sequence);
    const asked = expected.some((offer) => pauseFor(state, offer));
    const unit = asked || state.result ? undefined : chosenUnit();
    const named = unit || asked ? [] : offersCalled(state, route.query.get("do"));
    const isOverview = !unit && !named.length;
    if (state.mayhem?.auction && !state.turn) worth ??= worthIn(session);

    const lead = isOverview && expected[0] && hasButton(state, expected[0]) && expected[0];
    // While units have yet to act, the button that would pass them over is not the gold one.
    const plain =
      lead &&
      !dueFor(state, lead) &&
      !state.proposal &&
      state.offers.some((offer) => offer.expected && isForUnit(state, offer));
    const submit = () =>
      /** @type {HTMLFormElement | null} */ (moves.node.querySelector(".lead-move form"))?.requestSubmit();
    top.show([seat.name, state.sequence, state.status, isOverview], () =>
      bar(state, lead && button(shortLabel(state, lead), submit, { class: plain ? null : "primary" })),
    );
    recall.show(state.reminders, () => reminders(book, state));
    table.show(
      [state.sequence, isOverview, state.status, Boolean(log.scoring())],
      () =>
        isOverview && [
          state.status === "AWAITING_OPPONENT" && seat.invitation && invitation(id, seat.invitation),
          state.result ? scoreSheet(book, state, log.scoring()) : baize(book, state, worth),
        ],
    );
    const address = [seat.name, query, movesMade];
    if (unit)
      moves.show([address, offersFor(state, unit.id), state.sides.map((side) => rowsOf(state, side))], () =>
        unitScreen(session, route, unit, sent),
      );
    else if (named.length) moves.show([address, named], () => namedMove(session, route, sent));
    else
      moves.show([address, expected, expected.map((offer) => identityOf(state, offer))], () =>
        expectedMoves(session, route, sent, worth),
      );

    log.latest.hidden = (!isOverview && !justMoved) || Boolean(state.result) || asked;
    recall.node.hidden = route.query.has("target");
    overview.hidden = aside.hidden = !isOverview;
    if (!isOverview) return;
    others.show(
      state.offers.filter((offer) => !offer.expected).map((offer) => offer.label),
      () => otherMoves(state, route),
    );
    players.show(seat.name, () => seat.shared && seatSwitch(session, (error) => fill(connection, trouble(error))));
    keep.show(seat.name, () => keeping(seat, state));
    fill(standing, sides(book, state));
    // Until units have something to do, they lie below the players' points.
    const leads = state.turn > 0 || state.offers.some((offer) => isForUnit(state, offer));
    const mine = state.sides.map((side) => side.name === state.seat && ownUnits(state, side, route));
    fill(own, leads && mine);
    fill(
      enemy,
      mission(book, state),
      !leads && mine,
      state.sides.map((side) => side.name !== state.seat && otherUnits(state, side)),
    );
  }

  changed = draw;
  route.onQuery = () => {
    justMoved = false;
    draw();
    beginStep(moves.node);
  };
  draw();
  /** @param {unknown} error */
  const report = (error) => fill(connection, error !== null && trouble(error));
  follow(
    first,
    log.after,
    { event: log.add, state: (state) => session.hear(state).then(draw, report), trouble: report },
    route.signal,
  );
  const play = h("div.stack.match", recall.node, connection, log.latest, table.node, moves.node, overview);
  return [top.node, h("div.columns", play, aside)];
}

/** @type {(state: Api["MatchState"], side: Api["MatchSide"], route: Route) => Child} */
function ownUnits(state, side, route) {
  const awaiting = state.offers.filter((offer) => offer.expected && isForUnit(state, offer));
  /** @param {string} id */
  const expectedOf = (id) => offersFor(state, id).filter((offer) => offer.expected);
  /** @param {string} id */
  const choose = (id) => advance(route, firstStep(state, id));
  const rows = rowsOf(state, side).map((row) => ({
    ...row,
    idle: !row.models,
    resting: awaiting.length > 0 && !expectedOf(row.id).length,
  }));
  return (
    rows.length > 0 && [
      h("h2.eyebrow", awaiting.length ? "Tap a unit to act with it" : `${side.name}'s units`),
      unitRows(`${side.name}'s units`, rows, choose),
    ]
  );
}

/** @type {(state: Api["MatchState"], side: Api["MatchSide"]) => Child} */
function otherUnits(state, side) {
  const rows = rowsOf(state, side);
  /** @param {string} id */
  const open = (id) => {
    const index = rows.findIndex((row) => row.id === id);
    openDialog(side.name, rows[index].name, profileOf(side.units[index]));
  };
  return rows.length > 0 && [h("h2.eyebrow", `${side.name}'s units`), unitRows(`${side.name}'s units`, rows, open)];
}

/** For a player who acts out of turn. @type {(session: Session, report: (error: unknown) => void) => Child} */
function seatSwitch(session, report) {
  const held = session.state.sides.flatMap(({ name }) => playersSeats(session.id).filter((seat) => seat.name === name));
  const chosen = held.findIndex(({ name }) => name === session.seat.name);
  return segmented(
    "Who has the phone",
    held.map(({ name }) => `Act as ${name}`),
    chosen,
    (index) => session.actAs(held[index]).then(() => scrollTo(0, 0), report),
  );
}

/** The armies are in the events that registered them, near the log's start. @param {Session} session */
function worthIn({ id, book, state, get }) {
  if (!state.sides.every(({ army }) => army)) return undefined;
  const players = state.sides.map(({ name }) => name);
  return worthOf(book, players, id, async () => {
    /** @type {{ items: Api["MatchEvent"][] }} */
    const { items } = await get("/events?limit=50");
    return players.map(
      (name) => items.findLast(({ player, operation }) => player === name && operation === "register-army")?.input.army,
    );
  });
}

/** A unit that can only attack one target goes straight to it. @type {(state: Api["MatchState"], unit: string) => Record<string, string>} */
function firstStep(state, unit) {
  const expected = offersFor(state, unit).filter((offer) => offer.expected);
  const [target, ...others] = new Set(expected.flatMap((offer) => targetField(offer)?.options?.map(String) ?? [""]));
  return target && !others.length ? { unit, target } : { unit };
}
