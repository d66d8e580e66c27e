_target_: peers.StoppedCatBoost
