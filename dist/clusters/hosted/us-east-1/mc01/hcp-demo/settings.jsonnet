function(settings='')
  assert settings == 'ed1e3348ac41' : 'This Application has the settings of another commit, and waits for its ApplicationSet.';
  []
