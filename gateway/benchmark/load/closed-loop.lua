-- wrk would abandon the calls in flight when its time is up, and then calls and audit events could not be matched
-- exactly. So this script keeps the time itself: it stops sending, waits for the last reply, and interrupts wrk.
local ffi = require("ffi")
ffi.cdef([[
  typedef struct { long seconds; long nanos; } moment;
  int clock_gettime(int clock, moment *now);
  int getpid(void);
  int kill(int pid, int signal);
]])
local CLOCK_MONOTONIC, SIGINT = 1, 2
local moment = ffi.new("moment")

local function now()
  ffi.C.clock_gettime(CLOCK_MONOTONIC, moment)
  return tonumber(moment.seconds) + tonumber(moment.nanos) / 1e9
end

local worker, body, seconds, run, leastReplyBytes, start
local routes = {}
local checkedByWrk = false

-- Global, so that done() can fetch them from the worker thread.
sent, answered, succeeded, elapsed, errors = 0, 0, 0, 0, {}

function setup(thread)
  worker = thread
end

function init(args)
  local lines = io.lines(args[1])
  body = lines()
  for line in lines do
    local token, tag = line:match("(%S+) (%S+)")
    local head = "POST %s HTTP/1.1\r\nHost: %s:%s\r\nAuthorization: Bearer %s\r\n"
      .. "Content-Type: application/json\r\nx-sm-source: codex\r\nContent-Length: "
    routes[#routes + 1] = { tag = tag, head = head:format(wrk.path, wrk.host, wrk.port, token) }
  end
  seconds, run, leastReplyBytes = tonumber(args[2]), args[3], tonumber(args[4])
  math.randomseed(tonumber(run))

  -- Defined only when needed, since wrk then sets a timer for every call.
  local connections, joinMillis, joined = tonumber(args[5]), tonumber(args[6]), 0
  if joinMillis > 0 then
    function delay()
      joined = joined + 1
      return joined <= connections and math.floor(joinMillis * joined / connections) or 0
    end
  end
end

function request()
  -- wrk asks for one request only to check its form, and never sends it.
  if checkedByWrk then
    start = start or now()
    if elapsed >= seconds then
      return ""
    end
    sent = sent + 1
  end
  checkedByWrk = true
  local route = routes[math.random(#routes)]
  local content = body:format(route.tag, run .. "-" .. sent)
  return route.head .. #content .. "\r\n\r\n" .. content
end

function response(status, headers, content)
  local error
  if status ~= 200 then
    error = status .. " " .. (content:match('"code":"([%w_]+)"') or "")
  elseif #content < leastReplyBytes or headers["x-memgate-partial"] or headers["x-memgate-stale"] then
    error = "incomplete reply"
  end
  if error then
    errors[error] = (errors[error] or 0) + 1
  else
    succeeded = succeeded + 1
  end
  answered = answered + 1
  elapsed = now() - start
  if elapsed >= seconds and answered == sent then
    ffi.C.kill(ffi.C.getpid(), SIGINT)
  end
end

function done(summary)
  local counts = worker:get("errors")
  counts["no reply"] = worker:get("sent") - worker:get("answered")
  counts["socket error"] = summary.errors.connect + summary.errors.read + summary.errors.write
  local fields = {}
  for error, count in pairs(counts) do
    if count > 0 then
      fields[#fields + 1] = ('"%s":%d'):format(error, count)
    end
  end
  local result = '{"succeeded":%d,"seconds":%f,"errors":{%s}}'
  print(result:format(worker:get("succeeded"), worker:get("elapsed"), table.concat(fields, ",")))
end
