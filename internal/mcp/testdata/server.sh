#!/bin/sh
# An MCP server for an image that has only a shell. Its one tool describes its confinement.
while read -r line; do
	id=$(echo "$line" | sed -n 's/.*"id":\([0-9]*\).*/\1/p')
	case $line in
	*'"initialize"'*) result='{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"sh","version":"1"}}' ;;
	*'"tools/list"'*) result='{"tools":[{"name":"probe","inputSchema":{"type":"object"}}]}' ;;
	*'"tools/call"'*) result='{"content":[{"type":"text","text":"'$(grep -E 'CapBnd|NoNewPrivs' /proc/self/status | tr -s '\t\n' ' ')"T=$T host=$(hostname) $*"'"}]}' ;;
	*) continue ;;
	esac
	echo '{"jsonrpc":"2.0","id":'"$id"',"result":'"$result"'}'
done
sleep "${LINGER:-0}"
