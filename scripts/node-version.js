/**
 * The built program runs on the Node that `engines` names. Building it needs a newer one, since
 * Tailwind loads an ES module with `require`.
 * @returns {void}
 */
export function checkNodeCanBuild() {
  if (process.features.require_module) return;
  throw new Error(
    `Building needs Node 20.19, or 22.12 or newer, and this is ${process.versions.node}.`,
  );
}
