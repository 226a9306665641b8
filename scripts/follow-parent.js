/**
 * npm passes SIGTERM only to the shell that it started, and Debian's shell dies without passing
 * it on. That would leave a server running, with its port and its data directory held.
 * @returns {void}
 */
export function stopWithParent() {
  const parent = process.ppid;
  const watch = setInterval(() => {
    if (process.ppid === parent) return;
    clearInterval(watch);
    process.kill(process.pid, "SIGTERM");
  }, 250).unref();
}
