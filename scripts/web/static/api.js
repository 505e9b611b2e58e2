// Asking the server. A refusal becomes an error with the server's words and its `status`.

export async function ask(signal, path, body) {
  const isFile = body instanceof Blob;
  const headers = { "Content-Type": isFile ? "application/octet-stream" : "application/json" };
  const sending = body && { method: "POST", headers, body: isFile || typeof body === "string" ? body : JSON.stringify(body) };
  let status = 0;
  let answer = { error: "the server does not answer; your games are kept, so start it again and open the address that it prints" };
  try {
    const response = await fetch(`api/${path}`, { signal, ...sending });
    answer = await response.json();
    status = response.status;
  } catch {
    // `answer` says what happened.
  }
  signal.throwIfAborted();
  if (status !== 200) throw Object.assign(new Error(answer.error), { status });
  return answer;
}
