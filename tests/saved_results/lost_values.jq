# The paths at which the input differs from $old[0]. Added fields and findings do not count.
def lost($old; $path):
  if type != ($old | type) then $path
  elif type == "object" then
    ($old | keys[]) as $key |
    if has($key) then .[$key] | lost($old[$key]; "\($path).\($key)") else "\($path).\($key)" end
  elif type == "array" then
    if length == ($old | length) or (length > ($old | length) and ($path | endswith(".findings")))
    then range($old | length) as $i | .[$i] | lost($old[$i]; "\($path)[\($i)]")
    else $path end
  elif . != $old then $path
  else empty end;
lost($old[0]; "")
