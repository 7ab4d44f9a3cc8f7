#!/usr/bin/env bash
case $0 in */*) script=$0 ;; *) script=./$0 ;; esac
while [ -L "$script" ]; do
  link=$(readlink "$script")
  case $link in /*) script=$link ;; *) script=${script%/*}/$link ;; esac
done
exec "${script%/*}/../bin/barge" transfer-rates "$@"
