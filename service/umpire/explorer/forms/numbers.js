// Numbers as people type them and as a codex prints them.

/** A characteristic is never a roll, so "3+" for one is a slip that would change the odds. */
const CHARACTERISTICS = /^(\w+Skill|strength|toughness|wounds|initiative|attacks|leadership|ap|armour|models|count)$/;
const NOTHING = /^(-+|x|none|n\/a)$/i;
const GROUPED = /^\d{1,3}([,. '’]\d{3})+$/;

/**
 * The number, null for a dash, or else what to tell the player.
 * @type {(typed: string, field: Pick<Field, "name" | "schema">) => { value?: number | null, complaint?: string }}
 */
export function readNumber(typed, { name = "", schema }) {
  const text = typed
    .replace(/\s*½/, ".5")
    .normalize("NFKC")
    .replace(/[−–—]/g, "-")
    .replace(/^(ap|s|t|bs|ws|sv|ld|av)\s*(?=[-\d])/i, "")
    .trim();
  if (NOTHING.test(text)) return schema.nullable ? { value: null } : { complaint: "This needs a number." };
  const [, digits, plus] = text.match(/^(.*?)\s*(?:(\+{1,2})|["”]|['′]{2}|in|inch|inches|pts?\.?|points)?$/i) ?? [];
  if (plus && CHARACTERISTICS.test(name)) return { complaint: notARoll(name, Number(digits)) };
  const whole = schema.type === "integer";
  if (whole && GROUPED.test(digits)) return { value: Number(digits.replace(/\D/g, "")) };
  if (/^[1-9]\d{0,2},\d{3}$/.test(digits)) return { complaint: "Is that a decimal comma? Use a point, or no comma." };
  if (!/^[-+]?\d*[.,]?\d+$/.test(digits)) return { complaint: "This needs a number." };
  const value = Number(digits.replace(",", "."));
  return whole && !Number.isInteger(value) ? { complaint: "This needs a whole number." } : { value };
}

/** @type {(name: string, roll: number) => string} */
function notARoll(name, roll) {
  if (name !== "ballisticSkill" || !(roll >= 2 && roll <= 6)) return "Give the number from the profile, with no +.";
  return `Hits on ${roll}+ is skill ${7 - roll}. Give the skill, with no +.`;
}
