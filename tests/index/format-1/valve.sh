valve on
sleep 600
