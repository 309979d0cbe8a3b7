"""The appliance: joins the camera, the rules, the panel and the scoreboard."""
