const FLOOR = { major: 20, minor: 9 };

/**
 * @param {string} version Such as `20.9.0`.
 * @returns {void}
 */
export function checkNodeVersion(version) {
  const [major = 0, minor = 0] = version.split(".").map(Number);
  if (major > FLOOR.major || (major === FLOOR.major && minor >= FLOOR.minor)) return;
  throw new Error(`Node ${FLOOR.major}.${FLOOR.minor} or newer is needed, and this is ${version}.`);
}
