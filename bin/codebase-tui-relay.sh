# One of the many hooks that Claude Code starts together for one prompt:
#   sh codebase-tui-relay.sh SLOT NODE EXECUTABLE hook claude [-C ROOT] [--session NAME]
#
# Starting Node in each would take a second. So the first to arrive leads the round: it runs the real
# hook, which leaves one file for each slot that has something to print. The others wait for it, and
# then each prints its own file. src/agents/delivery/relay.ts is the other half.
slot=$1
shift
payload=$(cat)

# Without a folder to meet in, the first slot works alone, and the hook says what did not fit.
alone() {
  [ "$slot" = 1 ] && printf %s "$payload" | "$@"
  exit 0
}

# Sets `value` to a string field of the payload, made safe for a file name.
field() {
  value=none
  case $payload in *"\"$1\":"*)
    value=${payload#*"\"$1\":"}
    value=${value#*\"}
    value=${value%%\"*}
    case ${#value}:$value in 0:* | ???*:* | *:*[!A-Za-z0-9_-]*)
      value=$(printf %s "$value" | cksum | tr -cd 0-9)
    esac
  esac
}

if [ "$5" = -C ]; then
  root=$6
else
  root=${CLAUDE_PROJECT_DIR:-$PWD}
  until [ -e "$root/.git" ] || [ -e "$root/codebase.config.json" ]; do
    case $root in ?*/*) root=${root%/*} ;; *) alone "$@" ;; esac
  done
fi

field session_id && conversation=$value
field hook_event_name && event=$value
field prompt_id && prompt=$value
folder=$root
[ -d "$root" ] || alone "$@"
for step in .codebase delivery claude.relay "$conversation.$event"; do
  folder=$folder/$step
  [ -d "$folder" ] || mkdir -p "$folder" 2>/dev/null
  { [ -d "$folder" ] && [ ! -L "$folder" ]; } || alone "$@"
done

# Not every event has an id of its own, so rounds are counted as well. A slot takes the first round
# that it has not been in, and not one before the latest: that brings back a slot that missed one.
set -C
count=1
for led in "$folder/$prompt".*.led; do
  led=${led%.led}
  led=${led##*.}
  case $led in *[!0-9]* | '') ;; *) [ "$led" -gt "$count" ] && count=$led ;; esac
done
while [ -e "$folder/$prompt.$count.$slot.in" ]; do count=$((count + 1)); done
round=$folder/$prompt.$count
true 2>/dev/null >"$round.$slot.in" || alone "$@"

# A named pipe serves as a lock that dies with its holder: reading it ends when no writer is left.
# Every slot opens it before the election, so the leader holds it from the moment that it leads.
pipe=${TMPDIR:-/tmp}/codebase-tui-$conversation.pipe
case $OSTYPE in msys* | cygwin*) ;; *) [ -p "$pipe" ] || mkfifo -m 600 "$pipe" 2>/dev/null ;; esac
if [ -p "$pipe" ] && [ -O "$pipe" ] && [ ! -L "$pipe" ]; then exec 3<>"$pipe" 4<"$pipe"; else pipe=; fi

if true 2>/dev/null >"$round.led"; then
  printf %s "$payload" | "$@" --relay "$round" 3>&- 4<&-
  true 2>/dev/null >"$round.done"
  exec 3>&-
elif [ -n "$pipe" ]; then
  exec 3>&-
  read -r _ <&4
else
  tries=250
  until [ -e "$round.done" ] || [ $((tries -= 1)) = 0 ]; do sleep 0.1; done
fi

# A file that stays behind tells the next round that its piece never arrived.
[ -f "$round.$slot.out" ] && [ ! -L "$round.$slot.out" ] && cat "$round.$slot.out" && rm -f "$round.$slot.out"
exit 0
