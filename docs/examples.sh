# The shell functions that the manual's examples use. Source this file in bash or zsh. They need curl and jq.
# Set GATEWAY to your gateway's address, and MEMGATE_ADMIN_TOKEN to the value that it was started with.
GATEWAY=${GATEWAY:-http://127.0.0.1:8080}

# call TOKEN METHOD PATH [JSON]: sends one request. The JSON can also be @FILE.
call() {
  curl -sS --fail-with-body -H "Authorization: Bearer $1" -X "$2" "$GATEWAY$3" --data-binary "${4-}"
}

# api METHOD PATH [JSON]: calls the admin API.
api() {
  call "$MEMGATE_ADMIN_TOKEN" "$1" "/api$2" "${3-}" | jq .
}

# hook TOKEN NAME JSON: makes the call that an agent's hook makes.
hook() {
  call "$1" POST "/hooks/$2" "$3" && echo
}

# tool TOKEN NAME JSON: calls an MCP tool, as a model does.
tool() {
  call "$1" POST /mcp '{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "'"$2"'", "arguments": '"$3"'}}' |
    jq '.result.structuredContent // .'
}

# new_token TEAM NAME CLI MACHINE: makes a service account in the team, and prints a token for it.
new_token() {
  api PUT "/teams/$1/service-accounts/$2" '{"role": "member"}' >/dev/null
  api POST "/teams/$1/service-accounts/$2/tokens" '{"cli": "'"$3"'", "machine": "'"$4"'"}' | jq -r '.token // error(.message)'
}
