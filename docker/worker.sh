#!/bin/sh
# Makes a workspace in the current folder if there is none, and retrains it on the schedule.
set -eu
if [ ! -f params.yaml ]; then
    claimline init . --profile "$CLAIMLINE_PROFILE"
fi
exec claimline schedule --cron "$CLAIMLINE_CRON" --timezone "$CLAIMLINE_TIMEZONE"
