// A double tap does one thing, even when the first tap has put another button under the finger.

const DOUBLE_MS = 450;
const FINGER_PX = 30;

export function ignoreDoubleTaps() {
  let last = { time: -Infinity, x: 0, y: 0, acted: false };
  /** @param {MouseEvent} event */
  const hear = (event) => {
    // A key press clicks with no position.
    if (!event.detail) return;
    const { timeStamp: time, clientX: x, clientY: y } = event;
    const acted = event.target instanceof Element && event.target.closest("button:not(.repeats)") !== null;
    const again = time - last.time < DOUBLE_MS && Math.hypot(x - last.x, y - last.y) < FINGER_PX;
    if (again && (acted || last.acted)) {
      event.preventDefault();
      event.stopPropagation();
    } else last = { time, x, y, acted };
  };
  addEventListener("click", hear, { capture: true });
}
