// Answers in the streaming formats of Anthropic, OpenAI and Google, and records what it was asked.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

function anthropic({ answer, tool }) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const [block, delta] = tool
    ? [
        { type: "tool_use", id: "call_1", name: tool.name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(tool.args) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text: answer },
      ];
  return [
    {
      type: "message_start",
      message: { id: `msg_${Date.now()}`, type: "message", role: "assistant", model: "mock", content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: tool ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

function openai({ answer, tool }) {
  const item = tool
    ? {
        type: "function_call",
        call_id: "call_1",
        namespace: "mcp__memgate",
        name: tool.bareName,
        arguments: JSON.stringify(tool.args),
      }
    : { type: "message", role: "assistant", content: [{ type: "output_text", text: answer }] };
  return [
    { type: "response.created", response: { id: "response_1" } },
    { type: "response.output_item.done", item },
    {
      type: "response.completed",
      response: { id: "response_1", usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } },
    },
  ];
}

function google({ answer, tool }) {
  const part = tool ? { functionCall: { name: tool.name, args: tool.args } } : { text: answer };
  return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
}

const FORMATS = [
  [/\/v1\/messages(\?|$)/, anthropic],
  [/\/v1\/responses$/, openai],
  [/:streamGenerateContent/, google],
];

/** Set `answer` to what it should say, and `toolCall` to a tool of Memgate's that it should first call, once. */
export async function mockModel(t) {
  const model = { requests: [], answer: "Done.", toolCall: undefined };
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const format = FORMATS.find(([path]) => path.test(request.url))?.[1];
    if (!format) return void response.writeHead(404).end("{}");
    // A request with no tools is the host's own, such as for a title.
    const isTurn = JSON.parse(body).tools?.length > 0;
    if (isTurn) model.requests.push(body);
    const wanted = isTurn && model.toolCall;
    const name = wanted && new RegExp(`"(\\w*memgate\\w*${wanted.name})"`).exec(body)?.[1];
    if (wanted) model.toolCall = undefined;
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of format({
      answer: isTurn ? model.answer : "Title",
      tool: wanted && { name, bareName: wanted.name, args: wanted.args },
    })) {
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const toolResult = () =>
    /"(tool_result|function_call_output|functionResponse)".{0,1500}/.exec(model.requests.at(-1))?.[0] ?? "";
  return Object.assign(model, { toolResult, origin: `http://127.0.0.1:${server.address().port}` });
}
