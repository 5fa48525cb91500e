<!-- No service folders: nothing is started on demand, so no app waits for a portal or a keyring,
     and no settings daemon writes to the user's files. -->
<busconfig>
  <type>session</type>
  <!-- Required here, but replaced on the command line. -->
  <listen>unix:runtime=yes</listen>
  <auth>EXTERNAL</auth>
  <policy context="default">
    <allow send_destination="*" eavesdrop="true"/>
    <allow eavesdrop="true"/>
    <allow own="*"/>
  </policy>
  <!-- The built-in limits are meant for the system bus. -->
  <limit name="max_connections_per_user">100000</limit>
  <limit name="max_match_rules_per_connection">50000</limit>
  <limit name="max_replies_per_connection">50000</limit>
</busconfig>
